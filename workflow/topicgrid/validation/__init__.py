"""What people judge, and the files that hold their answers."""

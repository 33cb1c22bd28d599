"""What every stage needs: settings, storage, arrays and tables."""

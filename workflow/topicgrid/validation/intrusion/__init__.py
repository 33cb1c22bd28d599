"""Intrusion tests: can people recognise the topics?"""

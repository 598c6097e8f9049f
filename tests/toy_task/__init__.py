"""A whole task in one folder, for test_new_task.py: how large is a thing?"""

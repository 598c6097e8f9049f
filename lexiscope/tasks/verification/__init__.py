"""Property verification: is a property true of a concept?"""

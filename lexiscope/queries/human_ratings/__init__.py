"""What people rated, which is looked up without any model."""

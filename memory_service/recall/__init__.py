"""Search a customer's memory, and compile it with shared fixes into a short context."""

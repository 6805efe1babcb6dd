"""The glue of the pygame kind. boot.py loads the others from the library that holds them."""

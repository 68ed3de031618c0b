"""The one way in which a thing gets its second, or third, signature."""

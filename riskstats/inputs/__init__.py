"""What people give: checks of arguments, and numbers as they are typed."""

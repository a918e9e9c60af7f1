"""What admins read and do, as JSON routes and as the queries behind the console."""

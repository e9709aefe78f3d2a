"""Code shared by all apps. It imports none of them."""

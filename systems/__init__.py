"""The esper processors that turn a world into a picture. Importing one of them needs GL libraries."""

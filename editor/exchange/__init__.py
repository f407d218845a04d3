"""File > Import, Export and Ship."""

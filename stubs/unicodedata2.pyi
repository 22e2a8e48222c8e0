# The package has no types of its own, and the same functions as the standard module.
from unicodedata import category as category
from unicodedata import normalize as normalize

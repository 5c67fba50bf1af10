"""The fastest form of a model that stays inside an accuracy budget."""

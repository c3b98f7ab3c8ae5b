"""Holding a method to a model of which events are live, over random histories.

`rules` is the model. `generator` writes histories, `player` sends them to the method, and `search` judges each answer:
by its `canaries`, and against a twin who was sent only the live events (`twins`).
"""

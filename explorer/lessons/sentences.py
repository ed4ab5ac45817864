"""The sentences that the lessons start with. Words of a kind stand in the same places."""

SENTENCES = """\
The king rules the castle.
The queen rules the kingdom.
The prince guards the castle.
The king guards the kingdom.
The queen guards the castle.
The prince rules the kingdom.
A cat chases a mouse.
A dog chases a rabbit.
A fox hunts a mouse.
A cat hunts a rabbit.
A dog hunts a mouse.
A fox chases a rabbit.
Ice is solid water.
Steam is hot water.
Cold ice is solid.
Hot steam is gas.
Cold water is ice.
Hot water is steam.
"""

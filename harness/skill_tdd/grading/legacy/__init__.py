"""The first release's reader and judge, frozen. Do not improve them, and use them for nothing new.

Cassettes of wording 1 hold no reading, and their rulings answer the old prompt.
These replay them unchanged.
"""

"""The `wide` style: as much variety as can be drawn, because variety is what carries over to real people.

    people    number -> a person, from a far larger wardrobe; some are look-alikes of the one before
    shot      what gets in the way in one picture: night, a crowd, a cut-off crop, something in front
    scene     that picture's actors, camera and light
    scenery   more kinds of street
    looks     more shades of each colour, and infrared with the tones of real cameras
    faults    what worse cameras do

Each of them keeps something in reserve for held-out people (`Person.unseen`), as `describe.reserved` does, so that a
score on those people says how a model copes with what it never saw.
"""

"""Rendered pedestrians in colour, near-infrared and thermal, with descriptions.

A picture is made in this order:

    person      number -> what a witness could say (`view` knows what a picture shows, `describe` words it)
    body        person -> a morphed MakeHuman body
    wardrobe    body -> clothes, hair and bags; `figure` puts them all on
    pose        figure -> the figure at one moment, with what it is `holding`
    scene       posed figure + scenery + camera + lighting
    pipeline    scene -> pixels, with OpenGL
    faults      pixels -> what a cheap camera makes of them

`renderer` runs these steps and `folder` writes a data set. `wide` has a person, a scene and faults of its own for the
style of that name. Only `pipeline` needs moderngl and only `makehuman` reads the files of `anny`.
Units are metres and degrees; y is up, a person faces +z and their left is +x.
"""


class RenderError(Exception):
    """A problem that the user can put right; the message says how, in one line."""

"""Rank-1 and Rank-10 on the demo gallery, through the search path: python -m tests.benchmarks.accuracy [MODEL]"""

import json
import sys
from pathlib import Path

import numpy as np

from core.api import demo_gallery, load_model, search
from core.gallery import demo

FREE = json.loads(Path(__file__).with_name("free_descriptions.json").read_bytes())["descriptions"]


def main(model="general"):
    model = load_model(model)
    with demo_gallery() as gallery:
        entries = gallery.browse(0, len(gallery))

        def first_of(sensor):
            return [(entry, entry.identity) for entry in entries if entry.origin.file.name == f"{sensor}-0.jpg"]

        described = [(text, identity) for identity, texts in demo.descriptions().items() for text in texts]
        for name, queries, within in (
            ("description -> all", described, None),
            ("free wording -> all", [(text, identity) for identity, text in FREE.items()], None),
            ("near-infrared -> colour", first_of("near-infrared"), None),
            ("thermal -> colour", first_of("thermal"), None),
            ("colour -> infrared", first_of("colour"), "infrared"),
            ("colour -> all", first_of("colour"), None),
        ):
            if not (model.text_space if isinstance(queries[0][0], str) else model.picture_space):
                continue
            right = np.array(
                [
                    [hit.identity == who for hit in search(gallery, query, model=model, within=within)]
                    for query, who in queries
                ]
            )
            print(f"{name:24} {len(right)} queries  Rank-1 {right[:, 0].mean():.1%}  Rank-10 {right.any(1).mean():.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])

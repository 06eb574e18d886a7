"""Queries that tuning must not make worse: other languages, things never drawn, and real people."""

import json
import unicodedata
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from train.data.base import Description, Protocol, Sample
from train.render.wide.people import invent_wide

LANGUAGES = ("Chinese", "Spanish", "German")
FORMS = ("一个穿{top}和{bottom}的{sex}", "{sex} con {top} y {bottom}", "{sex}. Kleidung: {top}, {bottom}")
GARMENT_FORMS = ("{colour}{garment}", "{garment} de color {colour}", "{garment} in {colour}")
WORDS = {
    english: own
    for line in """
        female: 女人, una mujer, eine Frau | male: 男人, un hombre, ein Mann
        black: 黑色, negro, Schwarz | white: 白色, blanco, Weiß | grey: 灰色, gris, Grau | blue: 蓝色, azul, Blau
        dark grey: 深灰色, gris oscuro, Dunkelgrau | navy: 藏青色, azul marino, Marineblau | red: 红色, rojo, Rot
        light blue: 浅蓝色, azul claro, Hellblau | dark blue: 深蓝色, azul oscuro, Dunkelblau | green: 绿色, verde, Grün
        faded blue: 浅蓝色, azul claro, Hellblau | maroon: 酒红色, granate, Weinrot | yellow: 黄色, amarillo, Gelb
        olive: 军绿色, verde oliva, Olivgrün | orange: 橙色, naranja, Orange | pink: 粉色, rosa, Rosa
        purple: 紫色, morado, Lila | brown: 棕色, marrón, Braun | beige: 米色, beis, Beige | khaki: 卡其色, caqui, Khaki
        t-shirt: T恤, camiseta, T-Shirt | polo: POLO衫, polo, Poloshirt | shirt: 衬衫, camisa, Hemd
        sweater: 毛衣, jersey, Pullover | hoodie: 连帽卫衣, sudadera con capucha, Kapuzenpullover
        jacket: 夹克, chaqueta, Jacke | blazer: 西装外套, americana, Sakko | puffer: 羽绒服, plumífero, Daunenjacke
        coat: 大衣, abrigo, Mantel | parka: 派克大衣, parka, Parka | cardigan: 开衫, cárdigan, Strickjacke
        tank top: 背心, camiseta de tirantes, Trägerhemd | safety vest: 反光背心, chaleco reflectante, Warnweste
        jeans: 牛仔裤, vaqueros, Jeans | trousers: 长裤, pantalón, Hose | track pants: 运动裤, chándal, Jogginghose
        leggings: 打底裤, mallas, Leggings | shorts: 短裤, pantalón corto, Shorts | skirt: 裙子, falda, Rock
        dungarees: 背带裤, peto, Latzhose | miniskirt: 短裙, minifalda, Minirock
    """.strip().splitlines()
    for english, _, words in (entry.strip().partition(": ") for entry in line.split("|"))
    for own in [words.split(", ")]
}
THINGS = "🐕🐈🎈🛹🧸🎻🎺📷💐🍕🍉🏀⚽🪁🔨🪜🧹🎁🦜🍦🥖🎸🪴🔦🏓🍌🧯🪣🎤🌻"


def translated(colour):
    """The sex, top and bottom of each `wide` person whom `WORDS` can describe."""
    people = [invent_wide(int(who)) for who in dict.fromkeys(sample.identity for sample in colour)]
    for i, language in enumerate(LANGUAGES):
        queries = []
        for person in people:
            worn = {"top": (person.top_colour, person.top), "bottom": (person.bottom_colour, person.bottom)}
            parts = {
                part: (hue, name if name in WORDS else name.rpartition(" ")[2]) for part, (hue, name) in worn.items()
            }
            if all(word in WORDS for words in parts.values() for word in words):
                said = {
                    k: GARMENT_FORMS[i].format(colour=WORDS[c][i], garment=WORDS[g][i]) for k, (c, g) in parts.items()
                }
                queries.append(Description(FORMS[i].format(sex=WORDS[person.sex][i], **said), str(person.number)))
        yield Protocol(f"Rendered, {language}", queries, [colour])


def things(colour, font, folder):
    """Five people with each of thirty emoji held in front of them. The query names only the thing."""
    font, rng = ImageFont.truetype(font, 109), np.random.default_rng(0)
    gallery, fronts = [], [sample for sample in colour if sample.path.stem == "0"]
    for i, sample in enumerate(fronts[: 5 * len(THINGS)]):
        picture, thing = sample.load().resize((112, 256)), THINGS[i % len(THINGS)]
        ImageDraw.Draw(drawn := Image.new("RGBA", (136, 128))).text((0, 0), thing, font=font, embedded_color=True)
        drawn = drawn.resize((52, 49))
        picture.paste(drawn, (int(rng.integers(60)), int(rng.integers(90, 170))), drawn)
        picture.save(path := folder / f"thing-{i}.png")
        gallery.append(Sample(path, thing, "colour"))
    queries = [Description(f"a person with a {unicodedata.name(thing).lower()}", thing) for thing in THINGS]
    return Protocol("Things never drawn", queries, [gallery])


def real_people(videos, folder):
    """The crops, and the protocols on them. real_people.json gives each crop as `frame left top right bottom`."""
    people, crops = json.loads(Path(__file__).with_name("real_people.json").read_bytes()), []
    for video in sorted({person["video"] for person in people.values()}):
        listed = [(who, crop) for who, p in people.items() if p["video"] == video for crop in p["crops"].split(",")]
        boxes = [(who, *map(int, crop.split())) for who, crop in listed]
        with av.open(str(videos / video)) as container:
            for number, frame in enumerate(container.decode(video=0)):
                for who, _, *box in (entry for entry in boxes if entry[1] == number):
                    frame.to_image().crop(box).save(path := folder / f"{who}-{number}-{box[0]}.png")
                    crops.append(Sample(path, who, "colour"))
    protocols = [
        Protocol(f"Real, {language}", [Description(t, who) for who in people for t in people[who][language]], [crops])
        for language in ("English", *LANGUAGES)
    ]
    return crops, [*protocols, among("Real, colour", crops), among("Real, made grey", crops, "infrared")]


def among(name, samples, sensor="colour"):
    """Each picture searches the others."""
    gallery = [replace(sample, camera=i) for i, sample in enumerate(samples)]
    queries = [replace(sample, sensor=sensor) for sample in gallery]
    return Protocol(name, queries, [gallery], ignored=lambda query, other, same: query == other)

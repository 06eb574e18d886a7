"""What witnesses call things. Each entry is 'usual | other | other': the first is said most often."""

from numpy.random import Generator

USUAL = 0.4  # how often the first is taken outright; otherwise any

COLOURS = {
    "black": "black | black | jet black | all-black",
    "white": "white | white | off-white | bright white",
    "grey": "grey | gray | light grey | light gray | mid-grey | silver grey",
    "dark grey": "dark grey | dark gray | charcoal | charcoal grey | slate grey",
    "navy": "navy | navy blue | dark blue | deep blue | midnight blue",
    "blue": "blue | blue | royal blue | bright blue | medium blue | cobalt",
    "light blue": "light blue | pale blue | sky blue | baby blue | powder blue",
    "dark blue": "dark blue | navy | indigo | deep blue",
    "faded blue": "blue | faded blue | washed-out blue | mid-blue | greyish blue",
    "red": "red | red | bright red | scarlet | crimson",
    "maroon": "maroon | dark red | burgundy | wine red | deep red",
    "green": "green | green | dark green | forest green | emerald green",
    "olive": "olive | olive green | army green | khaki green | dark green",
    "yellow": "yellow | yellow | mustard | bright yellow | golden yellow | mustard yellow",
    "orange": "orange | orange | bright orange | rust | burnt orange",
    "pink": "pink | pink | light pink | pale pink | rose",
    "purple": "purple | purple | violet | dark purple | plum",
    "brown": "brown | brown | dark brown | chocolate brown | coffee-coloured",
    "beige": "beige | tan | khaki | cream | light brown | sand-coloured",
}
DARK, LIGHT = "dark | dark-coloured | dark-colored", "light | light-coloured | light-colored | pale"
VAGUE_COLOURS = {
    "black": f"{DARK} | very dark | black or navy",
    "white": f"{LIGHT} | whitish | white or cream",
    "grey": "greyish | grayish | dull grey",
    "dark grey": f"{DARK} | grey | gray | black or grey",
    "navy": f"{DARK} | blue | black or dark blue",
    "blue": "bluish | blueish",
    "light blue": f"{LIGHT} | blue | bluish",
    "dark blue": f"{DARK} | blue",
    "faded blue": "bluish | faded",
    "red": "reddish | bright | brightly coloured",
    "maroon": f"{DARK} | reddish | red | reddish brown",
    "green": "greenish | teal or green",
    "olive": f"{DARK} | greenish | green | brownish green",
    "yellow": "yellowish | bright | gold",
    "orange": "orangey | bright | red or orange",
    "pink": f"pinkish | {LIGHT} | pastel",
    "purple": f"purplish | {DARK} | blue or purple",
    "brown": f"brownish | {DARK}",
    "beige": f"{LIGHT} | neutral",
}
HAIR_COLOURS = {
    "black": "black | dark | black | dark | jet black",
    "dark brown": "dark brown | dark | brown | dark",
    "brown": "brown | brown | brunette | chestnut | dark",
    "blond": "blond | blonde | fair | light | sandy | light brown",
    "red": "red | ginger | auburn | reddish | reddish brown",
    "grey": "grey | gray | silver | greying | white",
}
HAIR = {
    "long": "long {} hair | long straight {} hair | long loose {} hair | {} hair past the shoulders | long {} hair",
    "shoulder-length": "shoulder-length {} hair | medium-length {} hair | {} hair to the shoulders | a {} bob",
    "ponytail": "{} hair in a ponytail | a {} ponytail | {} hair tied back | {} hair pulled back in a pony tail",
    "bun": "{} hair in a bun | {} hair tied up | {} hair pulled up | {} hair up in a knot",
    "tied": "{} hair | {} hair pulled back | {} hair tied back",  # a ponytail or a bun, from the front
    "short": "short {} hair | short {} hair | {} hair cut short | a short {} haircut",
    "cropped": "very short {} hair | short {} hair | cropped {} hair | a {} buzz cut | close-cropped {} hair",
    "bald": "a bald head | a shaved head | no hair",
}
NAMES = {
    "female": "woman | lady | woman | female | young woman | girl",
    "male": "man | guy | man | male | young man | gentleman | bloke",
    "anybody": "person | pedestrian | person | individual",
    "slim": "slim | thin | slender | skinny | lean",
    "heavy": "heavyset | stocky | heavy | large | big | overweight",
    "t-shirt": "t-shirt | tee | top | shirt | T-shirt | tshirt | tee shirt",
    "long t-shirt": "top | t-shirt | sweater | jumper | shirt | sweatshirt | pullover",
    "shirt": "shirt | button-up shirt | collared shirt | button-down | top | dress shirt",
    "blouse": "shirt | blouse | button-up shirt | collared shirt | top",
    "hoodie": "hoodie | hooded sweatshirt | hoody | hooded top | sweatshirt | sweater | hooded jumper | pullover",
    "jacket": "jacket | jacket | open jacket | short coat | coat | windbreaker",
    "coat": "coat | long coat | overcoat | knee-length coat | trench coat | long jacket | winter coat",
    "dress": "dress | dress | knee-length dress | frock | summer dress | midi dress",
    "inner top": "shirt | top | t-shirt | tee | undershirt",
    "jeans": "jeans | jeans | denim jeans | pants | trousers | denims",
    "trousers": "trousers | pants | pants | slacks | long pants | chinos | bottoms",
    "shorts": "shorts | shorts | short pants | bermuda shorts",
    "skirt": "skirt",
    "sneakers": "sneakers | trainers | shoes | tennis shoes | running shoes | sports shoes",
    "shoes": "shoes | shoes | flat shoes | loafers | footwear",
    "boots": "boots | boots | ankle boots | shoes",
    "cap": "cap | baseball cap | hat | ball cap | peaked cap",
    "beanie": "beanie | knitted hat | hat | woolly hat | knit cap | winter hat",
    "glasses": "glasses | glasses | eyeglasses | spectacles",
    "beard": "a beard | facial hair | a short beard",
    "backpack": "backpack | rucksack | backpack | back pack | bag | book bag | knapsack",
    "shoulder bag": "shoulder bag | bag | crossbody bag | messenger bag | satchel | cross-body bag",
    "handbag": "handbag | bag | purse | tote bag | hand bag",
    "short sleeves": "short-sleeved | short sleeve | short sleeved | short-sleeve",
    "long sleeves": "long-sleeved | long sleeve | long sleeved | long-sleeve",
    "sleeveless sleeves": "sleeveless",
}
# {0} is the garment's colour, {1} its name, {2} the second colour and {3} the logo's shape or the slogan.
PATTERNS = {
    "plain": "{0} {1} | {0} {1} | {0} {1} | plain {0} {1} | solid {0} {1}",
    "stripes": "{0} and {2} striped {1} | {0} {1} with {2} stripes | striped {0} {1} | {0} striped {1} | stripy {0} {1}"
    " | {2} and {0} striped {1} | {0} {1} with horizontal {2} stripes | {1} with {0} and {2} stripes",
    "plaid": "{0} and {2} plaid {1} | {0} checked {1} | {0} plaid {1} | {0} and {2} checkered {1} | {0} tartan {1}"
    " | {0} {1} with {2} checks | {2} and {0} check {1} | {1} with a {0} and {2} check pattern",
    "print": "{0} {1} with a {2} pattern | patterned {0} {1} | {0} and {2} patterned {1} | {0} {1} with {2} spots"
    " | {0} and {2} floral {1} | {0} {1} with a {2} print all over | spotted {0} and {2} {1} | {0} printed {1}",
    "logo": "{0} {1} with a {2} logo | {0} {1} with a {2} {3} on it | {0} {1} with a {3} on the chest | {0} graphic {1}"
    " | {0} {1} with a {2} design on the front | {0} {1} with a big {2} {3} | {0} {1} with some kind of symbol on it",
    "lettering": "{0} {1} with {2} writing on it | {0} {1} with {2} lettering | {0} {1} with words on the front"
    " | {0} {1} with {2} text across the chest | {0} {1} that says {3} | {0} {1} with a slogan in {2} letters",
}
BAG_PLACES = {
    "backpack": "on {her} back | over both shoulders | on",
    "shoulder bag": "at {her} side | over one shoulder | slung across {her} body | on {her} hip | over {her} shoulder",
    "handbag": "in one hand | in {her} hand | down by {her} side",
}
STRAPS = {  # all that shows of a hidden bag
    "backpack": "{} backpack straps | {} straps over both shoulders | the straps of a {} backpack | {} rucksack straps",
    "shoulder bag": "a {} strap across the chest | a {} bag strap | the strap of a {} bag across the body",
}


def say(rng: Generator, entry: str) -> str:
    options = entry.split("|")
    return options[0 if rng.random() < USUAL else rng.integers(len(options))].strip()

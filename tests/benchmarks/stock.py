"""SigLIP 2 and DETR as transformers' documentation runs them, in float32."""

from core.models import load_model


def pretrained(kind, repo, revision):
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return getattr(transformers, kind).from_pretrained(repo, revision=revision)


def network(kind, repo, revision):
    """A function from a processor's output to the network's, on the device that Passerby uses."""
    import torch

    from core.device import device

    model = pretrained(kind, repo, revision).to(device(), torch.float32)
    return torch.inference_mode()(lambda inputs: model(**inputs.to(device())))


def picture_tower():
    base = load_model().card["base"]
    prepare, tower = pretrained("AutoImageProcessor", **base), network("SiglipVisionModel", **base)
    return lambda pictures: tower(prepare(pictures, return_tensors="pt")).pooler_output.cpu().numpy()


def text_tower():
    base = load_model().card["base"]
    prepare, tower = pretrained("AutoTokenizer", **base), network("SiglipTextModel", **base)
    options = {"padding": "max_length", "truncation": True, "max_length": 64, "return_tensors": "pt"}
    return lambda text: tower(prepare([text.lower()], **options)).pooler_output.cpu().numpy()


def detector():
    from core.media.crops import Box
    from core.media.detection import MIN_HEIGHT, PERSON, REPO, REVISION, Detection

    prepare, detr = pretrained("AutoImageProcessor", REPO, REVISION), network("DetrForObjectDetection", REPO, REVISION)

    def detect(picture):
        outputs = detr(prepare(picture, return_tensors="pt"))
        found = prepare.post_process_object_detection(outputs, 0.9, [picture.size[::-1]])[0]
        people = found["labels"] == PERSON
        corners = found["boxes"][people].cpu().numpy().clip(0, picture.size * 2).round().astype(int).tolist()
        boxes = zip(corners, found["scores"][people].tolist(), strict=True)
        return [Detection(Box(*box), score) for box, score in boxes if box[3] - box[1] >= MIN_HEIGHT]

    return detect

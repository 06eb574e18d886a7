import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.media import detection
from core.media.crops import Box
from core.media.detection import Detection
from core.media.pictures import unpack
from core.media.tracking import CROPS_KEPT, Tracker
from core.media.watch import Watch
from tests.toys import predict_blocks, scene


def track(frames, score=1.0):
    """Frames are half a second apart; each is a list of (colour, left)."""
    tracker = Tracker()
    for i, people in enumerate(frames):
        boxes = [Detection(Box(left, 60, left + 40, 180), score) for _, left in people]
        tracker.step(i / 2, scene(*people), boxes)
    return tracker.finish()


def colours(stay):
    return {tuple(round(c / 255) for c in unpack(crop.jpeg).getpixel((20, 60))) for crop in stay.crops}


def test_two_people_who_cross_keep_their_own_tracks():
    red, blue = track([[("red", 10 + 50 * i), ("blue", 260 - 50 * i)] for i in range(6)])
    assert (colours(red), colours(blue)) == ({(1, 0, 0)}, {(0, 0, 1)})


def test_someone_hidden_briefly_is_one_appearance_and_someone_who_returns_is_two():
    here = [[("red", 100)]] * 3
    assert [(stay.start, stay.end) for stay in track(here + [[]] * 2 + here)] == [(0, 3.5)]
    assert len(track(here + [[]] * 8 + here)) == 2


def test_someone_who_takes_anothers_place_is_not_merged_with_them():
    assert len(track([[("red", 100)]] * 3 + [[("blue", 100)]] * 3)) == 2


def test_a_doubtful_detection_counts_only_if_it_lasts():
    assert not track([[("red", 100)]] * 2, score=0.85)
    assert len(track([[("red", 100)]] * 10, score=0.85)) == 1


@given(st.lists(st.integers(-30, 30), min_size=1, max_size=25))
def test_one_wanderer_is_one_appearance_with_a_few_crops_inside_its_span(steps):
    places = [140]
    for step in steps:
        places.append(min(max(places[-1] + step, 10), 270))
    [stay] = track([[("red", left)] for left in places])
    assert (stay.start, stay.end) == (0, len(steps) / 2)
    assert 1 <= len(stay.crops) <= CROPS_KEPT
    assert all(crop.box.left == places[round(crop.frame.time * 2)] for crop in stay.crops)


def test_the_detector_rests_until_something_changes(toy):
    watch = Watch()
    frames = [scene(), scene(), scene(("red", 9)), scene(("red", 9)), scene(("red", 9), ("blue", 200)), scene()]
    looks = [(watch.look(i / 2, frame), len(watch.detections)) for i, frame in enumerate(frames)]
    assert looks == [(True, 0), (False, 0), (True, 1), (False, 1), (True, 2), (True, 0)]


def short_sighted(monkeypatch, tallest_missed):
    """The toy detector, blind to what is small in its input. Gives a list that fills with the inputs' widths."""
    widths = []

    def predict(pixels):
        widths.append(pixels.shape[1])
        scores, boxes = predict_blocks(pixels)
        return scores * (boxes[:, 3] * len(pixels) > tallest_missed), boxes

    monkeypatch.setattr(detection, "_predict", predict)
    return widths


def far_off(left, *near):
    image = scene(*near, size=(768, 576))
    image.paste("blue", (left, 400, left + 16, 440))
    return image


def test_a_closer_look_finds_someone_small_who_moves_and_nobody_twice(monkeypatch):
    short_sighted(monkeypatch, 60)
    watch, found = Watch(), []
    for time, left in enumerate((700, 726, 752)):  # to the frame's edge
        watch.look(time, far_off(left, ("red", 20 * time)))
        found.append([box for box, _ in watch.detections[1:]])
    assert [len(boxes) for boxes in found] == [0, 1, 1]
    assert found[2][0] == pytest.approx((752, 400, 768, 440), abs=1)


def test_movement_that_is_nobody_is_seldom_looked_at(monkeypatch):
    widths, watch = short_sighted(monkeypatch, 1000), Watch()
    for i in range(30):
        watch.look(i / 2, far_off(300 + 16 * (i % 2)))
    assert (widths.count(768), widths.count(384)) == (30, 2)

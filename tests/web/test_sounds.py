import pytest

from tests.web.practice import practice

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Each look at the clock finds it a second later, so that no sound is dropped as too soon.
LISTEN = """() => {
  window.notes = [];
  OscillatorNode.prototype.start = function () { notes.push(this.frequency.value); };
  OscillatorNode.prototype.stop = () => {};
  let now = performance.now();
  performance.now = () => (now += 1000);
}"""


async def test_each_kind_of_move_sounds_once_until_sounds_are_turned_off(site, visit):
    visitor, _, _ = await practice(site, visit)
    await visitor.page.evaluate(LISTEN)
    await visitor.play(["t7>t6", "d"], visitor.type)
    notes = await visitor.page.evaluate("notes")
    assert len(notes) == len(set(notes)) == 2

    await visitor.button("Style").click()
    await visitor.page.get_by_label("Sounds at the table").uncheck()
    await visitor.page.reload()
    await visitor.is_dealt()
    await visitor.page.evaluate(LISTEN)
    await visitor.play(["d"], visitor.type, first=3)
    assert await visitor.page.evaluate("notes") == []

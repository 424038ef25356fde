import pytest

from bot.curation.importing.boilerplate import Boilerplate
from bot.curation.importing.missing_words import missing_words

MENU = ["Help for back pain and piles.", "Coughs.", "Itching.", "Call us on 0123."]
BODIES = [["The child has a fever and a rash."], ["The knee is swollen and painful."], ["She cannot sleep."]]


@pytest.fixture(scope="module")
def cut(cutter):
    return lambda text: [passage.text for passage in cutter.digest(text.splitlines()).passages]


def stripped(*files):
    boilerplate = Boilerplate()
    for pages in files:
        boilerplate.learn(pages)
    return [boilerplate.strip(pages) for pages in files]


def test_lines_that_pages_share_are_dropped():
    assert stripped(*([[*MENU, *body, *MENU[::-1]]] for body in BODIES)) == BODIES


def test_running_headers_and_page_numbers_are_dropped():
    pages = [["Fever manual", *body, f"Page {number}"] for number, body in enumerate(BODIES, 9)]
    assert stripped(pages) == [[line for body in BODIES for line in body]]


def test_a_list_of_symptoms_that_pages_share_is_kept():
    pages = [[*body, "You may have:", "fever", "a cough", "a headache", "chills"] for body in BODIES]
    assert stripped(*([page] for page in pages)) == pages


def test_copies_of_one_page_do_not_erase_each_other():
    assert stripped([MENU], [MENU], [MENU]) == [MENU] * 3


@pytest.mark.parametrize(
    "page",
    [
        "# Symptoms\n- fever\n- stiff neck\n# Treatment\n## Tablets\nThey can bring on vomiting and a rash.",
        "Symptoms\nFever\nStiff neck\nTreatment\nThe tablets can bring on vomiting and a rash.",
        "Rash\nCare and support\nVomiting\nMore\nIt brings a fever and a stiff neck.",
        "Contents\nSymptoms\nTreatment\nIt brings a fever and a stiff neck.",
        "How is it treated?\nTablets stop the vomiting.\nWhat is it?\nA fever with a stiff neck.",
        "It brings a fever and a stiff neck. The medicine may cause vomiting or a rash.",
        "Call an ambulance for these symptoms:\nfever\nstiff neck\nSide effects include:\nvomiting\nrash",
        "fever, stiff neck",
    ],
)
def test_symptoms_are_kept_and_treatment_and_menus_are_not(cut, engine, page):
    present = engine.read("".join(cut(page))).findings.present
    assert {"fever", "stiff_neck"} <= present
    assert not {"vomiting", "rash"} & present


def test_a_long_page_is_cut_at_its_sections(cut):
    early = "There is fever, headache, cough, sneezing and a sore throat.\n"
    late = "There is jaundice, vomiting, itching, diarrhoea and confusion.\n"
    filler = "It was first described long ago.\n" * 50
    assert sorted(cut(f"# Early signs\n{early}{filler}# Late signs\n{late}")) == [early, late]


def test_a_page_in_hindi_is_read_too(cut):
    assert cut("लक्षण\nतेज़ बुखार और सिर दर्द होता है।\nइलाज\nदवा से उल्टी हो सकती है।") == [
        "तेज़ बुखार और सिर दर्द होता है।\n"
    ]


def test_only_rare_words_that_cluster_are_proposed():
    filler = [f"w{number}" for number in range(400)]
    unknown = {f"illness_{number}": ["aetiology", *filler] for number in range(20)}
    unknown["plague"] = ["buboes", "village", "youre", "plague"] * 3 + ["aetiology", "xanthoma"]
    assert missing_words(unknown)["plague"] == ["buboes"]

"""Labels and states by name, in the visitor's language."""

from flask_babel import gettext as _

from hmmcore.errors import Message
from hmmcore.parts_of_speech import TAG_NAMES
from hmmweb.http.i18n import translate

ENTITY_NAMES = {
    "PER": Message("person"),
    "LOC": Message("place"),
    "ORG": Message("organisation"),
    "MISC": Message("other name"),
    "DATE": Message("date"),
    "TIME": Message("time"),
    "QUANTITY": Message("quantity"),
    "MONEY": Message("money"),
    "OFFICE": Message("office"),
    "BOOK": Message("book"),
    "NAME": Message("personal name"),
    "CONT": Message("nationality"),
    "EDU": Message("education"),
    "TITLE": Message("job title"),
    "RACE": Message("ethnic group"),
    "PRO": Message("field of study"),
    "ADDRESS": Message("street address"),
    "PHONE": Message("phone number"),
    "EMAIL": Message("e-mail address"),
    "ID": Message("ID or passport"),
    "CARD": Message("card number"),
    "ACCOUNT": Message("account number"),
    "PLATE": Message("number plate"),
    "IP": Message("IP address"),
    "HANDLE": Message("user name"),
    "NUMBER": Message("other long number"),
    "URL": Message("web address"),
}


def label_name(label: str, task: str) -> str:
    """Empty for a label of a user's own."""
    return translate((TAG_NAMES if task == "tags" else ENTITY_NAMES).get(label, ""))


def state_name(state: str) -> str:
    """The one kind of state whose name has a word in it is `O after PER`."""
    label = state.removeprefix("O after ")
    return state if label == state else _("O after %(label)s", label=label)


def in_words(description: Message) -> str:
    """An explanation's description, which names its states as the model does."""

    def reworded(message: Message) -> Message:
        values = {}
        for slot, value in message.values.items():
            if isinstance(value, Message):
                value = reworded(value)
            values[slot] = state_name(value) if slot in ("state", "before") else value
        return Message(message.template, **values)

    return translate(reworded(description))

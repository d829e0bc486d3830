"""This package reads users' files, texts and tables alike, and writes them again with changes."""

from hmmcore.documents.choices import ReadingChoices, ReadingLimits
from hmmcore.documents.document import Document, Section
from hmmcore.documents.kinds import SUFFIXES, TABLE_SUFFIXES, is_plain_text, is_table
from hmmcore.documents.lists import WordList, read_list
from hmmcore.documents.opening import read_document
from hmmcore.documents.several import DocumentText, in_reading_order, read_collection

"""These classes are stored as JSON under the names of their fields, so a renaming needs a migration."""

from dataclasses import fields

import pytest

from site_gen.deploy.record import DeployRecord
from site_gen.read.import_record import Import, ImportRecord

STORED_FIELDS = {
    Import: "files draft sources owns is_settled is_finished notes problems quotations definitions",
    ImportRecord: "imports imported_hashes conflicts bases edited drawn_from had_drafts journal_of",
    DeployRecord: "commit files time",
}


@pytest.mark.parametrize("stored_class", STORED_FIELDS)
def test_a_stored_field_keeps_its_name(stored_class):
    assert {field.name for field in fields(stored_class)} >= set(STORED_FIELDS[stored_class].split())

def test_with_no_terminal_it_goes_ahead_and_names_what_it_erased(helix):
    harmless = helix.run("backups", "make").stdout.split()[1].rstrip(".")
    memory_id = helix.json("note", "Something regrettable")["id"]
    holding = helix.run("backups", "make").stdout.split()[1].rstrip(".")
    said = helix.run("purge", memory_id).stdout
    assert f"Purged {memory_id}." in said
    assert f"Deleted the backup {holding}." in said
    assert "Made the backup" in said
    assert harmless not in said

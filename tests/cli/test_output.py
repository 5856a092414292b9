def test_standard_output_is_called_by_its_name(wsd, sample_store):
    for command in ("export", "report", "review"):
        assert " to standard output." in wsd(command, "--store", sample_store, "--output", "-").err

def views(*starts):
    """A chapter every other day, for each reader's first day and number of chapters."""
    rows = (
        f"r{reader},{at + 1},2026-01-{day + 2 * at:02}\n"
        for reader, (day, chapters) in enumerate(starts)
        for at in range(chapters)
    )
    return "reader,chapter,time\n" + "".join(rows)


def warnings(log):
    return [finding.message for finding in log.findings if finding.rule == "log-late-quits"]


def test_quits_near_the_logs_end_are_counted_in_a_warning(read):
    log = read(views((14, 4), (1, 2), (16, 2), (20, 1), (17, 1)))
    assert (~log.rows["continued"]).sum() == 4
    assert "For 2 of 4 derived quits" in warnings(log)[0]


def test_early_quits_and_logs_without_a_gap_raise_no_warning(read):
    assert not warnings(read(views((14, 4), (1, 2))))
    assert not warnings(read("reader,chapter,time\na,1,2026-01-01\nb,2,2026-01-01\n"))

def test_links_are_made_listed_and_revoked(cli_in_process, tmp_path):
    (tmp_path / "story.yaml").write_text("title: Tides\n")

    def invite(*options):
        return cli_in_process("invite", "--story", "story.yaml", *options, cwd=tmp_path)

    assert invite("--list").returncode == 2
    link = invite("--seats", 3, "--label", "book club", "--url", "https://read.example/").stdout.strip()
    assert link.startswith("https://read.example/join/")
    assert "0 of 3 seats taken  book club" in invite("--list").stdout
    assert invite("--revoke", link).returncode == 0
    assert "revoked" in invite("--list").stdout
    for bad in (("--revoke", "nothing"), ("--list", "--seats", 2), ("--url", "read.example"), ("--label", "a\nb")):
        assert invite(*bad).returncode == 2

//! What `--html` does to files, and to the answer when it fails.

use std::fs;

use crate::shell::Shell;

#[test]
fn a_page_that_cannot_be_written_loses_no_answer() {
    for (line, code, answer) in [
        ("solve tiles 123406758 --html missing/page.html", 4, "\ndr\n"),
        ("census tiles --size 2x2 --html missing/page.html", 4, "12 states"),
        ("solve hanoi 14 --html page.html", 2, "16383 moves"),
    ] {
        let run = Shell::new().run(&format!("fewest {line}"));
        assert!(run.code == code && run.out.contains(answer), "{line}: {run:?}");
    }
}

#[test]
fn a_page_is_written_whole_or_not_at_all() {
    let shell = Shell::new();
    shell.run("mkdir out; echo old > out/page.html; ln -s out/page.html link");
    let cut_off = shell.run("trap '' XFSZ; ulimit -f 1; fewest solve hanoi 2 --html link");
    assert_eq!(cut_off.code, 4);
    assert_eq!(shell.run("ls -A out; cat link").out, "page.html\nold\n");
    assert_eq!(shell.run("fewest solve hanoi 2 --html link").code, 0);
    assert!(fs::read_to_string(shell.path("out/page.html")).unwrap().ends_with("</html>\n"));
}

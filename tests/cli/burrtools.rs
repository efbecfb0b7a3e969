use crate::Shell;

/// A bar of three with a red end and a variable end, a domino with a blue end, and a cube.
const FILE: &str = r#"<?xml version="1.0"?>
<puzzle version="2"><gridType type="0"/>
<colors><color red="255" green="0" blue="0"/><color red="0" green="0" blue="255"/></colors>
<shapes>
<voxel x="1" y="1" z="3" type="0">#1#+</voxel>
<voxel x="2" y="2" z="1" type="0" name="D &amp; d">#2#__</voxel>
<voxel x="1" y="1" z="1" type="0">#2</voxel>
</shapes><problems>
<problem name="barred" state="0"><shapes><shape id="1" min="0" max="1"/><shape id="2" min="0" max="3"/></shapes>
<result id="0"/><bitmap/></problem>
<problem name="allowed"><shapes><shape id="1" min="0" max="1"/><shape id="2" min="0" max="3"/></shapes>
<result id="0"/><bitmap><pair piece="1" result="0"/></bitmap><solutions><solution/></solutions></problem>
</problems></puzzle>"#;

#[test]
fn colors_variable_cells_ranges_and_problems_are_read() {
    let shell = Shell::new();
    shell.write("bar.xmpuzzle", FILE);
    // Only the domino's plain end may lie on red, until blue is allowed there.
    assert_eq!(shell.run("tile bar.xmpuzzle --count").out, "2\n");
    assert_eq!(shell.run("count bar.xmpuzzle").out, "2\n");
    assert_eq!(
        shell.run("tile bar.xmpuzzle --count --problem 2").out,
        "5\n"
    );
    assert_eq!(
        shell.feed("tile --count --problem allowed", FILE).out,
        "5\n"
    );
    assert_eq!(shell.run("tile bar.xmpuzzle --svg bar.svg").status, 0);
    assert!(shell.read("bar.svg").contains("D &amp; d"));
}

#[test]
fn what_cannot_be_read_is_named() {
    let shell = Shell::new();
    for (old, new, message) in [
        (
            r#"gridType type="0""#,
            r#"gridType type="2""#,
            "line 2: the grid is of spheres",
        ),
        (
            "#1#+",
            "#1#",
            "line 5: the element \"voxel\" must have type 0, and 3 cells",
        ),
        (r#"state="0""#, r#"maxHoles="0""#, "maxHoles"),
        (
            r#"<result id="0"/><bitmap/>"#,
            r#"<result id="7"/>"#,
            "names no shape",
        ),
        ("</problems></puzzle>", "", "cut short"),
    ] {
        let run = shell.feed("tile", &FILE.replace(old, new));
        assert!(run.status == 2 && run.err.contains(message), "{}", run.err);
    }
}

//! Where the lines of a text picture meet.

const CORNERS: &str = concat!(
    " ╵╹╷│╿╻╽┃╴┘┚┐┤┦┒┧┨╸┙┛┑┥┩┓┪┫",
    "╶└┖┌├┞┎┟┠─┴┸┬┼╀┰╁╂╾┵┹┭┽╃┱╅╉",
    "╺┕┗┍┝┡┏┢┣╼┶┺┮┾╄┲╆╊━┷┻┯┿╇┳╈╋",
);

/// Joins the lines that go up, down, left and right. Each is 0 for none, 1 for light or 2 for
/// heavy.
pub(super) fn corner([up, down, left, right]: [usize; 4]) -> char {
    let index = up + 3 * down + 9 * left + 27 * right;
    CORNERS.chars().nth(index).expect("there are 81 corners")
}

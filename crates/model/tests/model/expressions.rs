use relsieve_model::{Expr, Interval, Op, Op::*, UNDEFINED};
use relsieve_testkit::{OPERATORS, Random, random_expr};

const U: i64 = UNDEFINED;

/// Operands, and the value that the operator's documentation gives them.
type Cases = &'static [(&'static [i64], i64)];

fn cases(op: Op) -> Cases {
    match op {
        Neg => &[(&[3], -3), (&[U], U)],
        Abs => &[(&[-3], 3), (&[U], U)],
        Sqr => &[(&[-3], 9)],
        Add => &[(&[1, -2, 7], 6), (&[1, U], U)],
        Sub => &[(&[1, 5], -4)],
        Mul => &[(&[2, -3, 4], -24), (&[0, U], U)],
        Div => &[(&[7, 2], 3), (&[-7, 2], -3), (&[7, -2], -3), (&[1, 0], U)],
        Mod => &[(&[7, 3], 1), (&[-7, 3], -1), (&[7, -3], 1), (&[1, 0], U)],
        Pow => &[(&[-2, 3], -8), (&[0, 0], 1), (&[2, -1], U), (&[-1, 1001], -1), (&[-1, 100], 1)],
        Min => &[(&[4, -1, 2], -1), (&[4, U], U)],
        Max => &[(&[4, -1, 2], 4), (&[4, U], U)],
        Dist => &[(&[-2, 5], 7)],
        Lt => &[(&[1, 2], 1), (&[2, 2], 0), (&[U, 2], 0)],
        Le => &[(&[2, 2], 1), (&[3, 2], 0), (&[U, 2], 0)],
        Ge => &[(&[2, 2], 1), (&[1, 2], 0), (&[2, U], 0)],
        Gt => &[(&[3, 2], 1), (&[2, 2], 0), (&[2, U], 0)],
        Ne => &[(&[1, 2], 1), (&[2, 2], 0), (&[U, 2], 0)],
        Eq => &[(&[2, 2, 2], 1), (&[2, 2, 3], 0), (&[U, U], 0)],
        In => &[(&[2, 1, 2], 1), (&[2], 0), (&[U, U], 0)],
        Between => &[(&[1, 1, 3], 1), (&[3, 1, 3], 1), (&[4, 1, 3], 0), (&[1, U, 3], 0)],
        Not => &[(&[0], 1), (&[-5], 0)],
        And => &[(&[1, -2], 1), (&[1, 0], 0), (&[1, U], 0)],
        Or => &[(&[0, 5], 1), (&[0, U], 0)],
        Xor => &[(&[1, 2, 3], 1), (&[1, 0, 3], 0)],
        Iff => &[(&[1, 2, 3], 1), (&[0, 0, 0], 1), (&[1, 0, 0], 0)],
        Imp => &[(&[0, 0], 1), (&[2, 3], 1), (&[1, 0], 0)],
        If => &[(&[2, 7, U], 7), (&[0, U, 8], 8)],
        Element => &[(&[1, U, 8], 8), (&[2, 7, 8], U), (&[-1, 7], U), (&[U, 7], U)],
    }
}

#[test]
fn each_operator_does_what_it_says() {
    for op in OPERATORS {
        for &(operands, value) in cases(op) {
            assert!(op.takes(operands.len()), "{op:?}{operands:?}");
            assert_eq!(op.apply(operands), value, "{op:?}{operands:?}");
        }
    }
}

#[test]
fn bounds_hold_every_value() {
    let mut random = Random::new(0);
    let mut bounded = 0;
    for _ in 0..20_000 {
        let expr = random_expr(&mut random, 2, 3);
        let ranges = [(); 2].map(|()| {
            let least = random.value(-4..=3);
            least..=least + random.value(0..=3)
        });
        let of_position = |position: usize| {
            let (least, most) = ranges[position].clone().into_inner();
            Interval::new(least.into(), most.into())
        };
        let Some(bounds) = expr.bounds(&of_position) else { continue };
        bounded += 1;
        for tuple in ranges[0].clone().flat_map(|x| ranges[1].clone().map(move |y| [x, y])) {
            let is_inside = match expr.evaluate(&tuple) {
                UNDEFINED => bounds.partial,
                value => (bounds.min..=bounds.max).contains(&value),
            };
            assert!(is_inside, "{expr:?} at {tuple:?} in {ranges:?} is outside {bounds:?}");
            assert!(bounds.may_hold() || !expr.holds(&tuple), "{expr:?} holds at {tuple:?}");
        }
    }
    assert!(bounded > 19_000, "few such expressions can overflow");
}

#[test]
fn bounds_refuse_what_could_wrap() {
    let wide = |_| Interval::new(-2_000_000_000, 2_000_000_000);
    let product = |factors| Expr::apply(Mul, (0..factors).map(Expr::Arg));
    assert!(product(2).bounds(&wide).is_some());
    assert_eq!(product(3).bounds(&wide), None);
    assert_eq!(Expr::apply(Add, [product(2), product(2), product(2)]).bounds(&wide), None);
    assert_eq!(Expr::apply(Pow, [Expr::Const(2), Expr::Arg(0)]).bounds(&wide), None);
}

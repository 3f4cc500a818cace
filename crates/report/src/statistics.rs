//! Statistics on plain numbers.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{Binomial, DiscreteCDF};

/// The mean, unless there is no number.
pub fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(s, c), x| (s + x, c + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The quantile of one or more numbers, with linear interpolation.
pub fn quantile(numbers: &mut [f64], share: f64) -> f64 {
    numbers.sort_unstable_by(f64::total_cmp);
    let position = share * (numbers.len() - 1) as f64;
    let (low, high) = (numbers[position.floor() as usize], numbers[position.ceil() as usize]);
    if low == high { low } else { low + position.fract() * (high - low) }
}

/// The two-sided p-value of the exact sign test. Ties take no part.
pub fn sign_test(wins: usize, losses: usize) -> f64 {
    let tosses = Binomial::new(0.5, (wins + losses) as u64).expect("a half is a probability");
    (2.0 * tosses.cdf(wins.min(losses) as u64)).min(1.0)
}

/// The 95% percentile bootstrap interval of a mean. The seed is fixed, so reports repeat.
///
/// Below five numbers there is none: the resamples are too few to say anything.
pub fn bootstrap_interval(numbers: &[f64]) -> Option<[f64; 2]> {
    let size = u32::try_from(numbers.len()).ok().filter(|&size| size >= 5)?;
    // A large sample has a narrow interval, which fewer resamples find well enough.
    let resamples = (10_000_000 / size).clamp(500, 10_000);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut resample = || mean((0..size).map(|_| numbers[random.random_range(0..size) as usize]));
    let mut means: Vec<f64> = (0..resamples).filter_map(|_| resample()).collect();
    Some([0.025, 0.975].map(|share| quantile(&mut means, share)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sign_test_matches_scipy() {
        // scipy.stats.binomtest(wins, wins + losses).pvalue
        let expected = [
            (9, 1, 0.021484375),
            (0, 6, 0.03125),
            (5, 5, 1.0),
            (14, 27, 0.05958388801809633),
            (50400, 49600, 0.01151492549022902),
            (300, 20, 2.849606224389251e-65),
        ];
        for (wins, losses, p) in expected {
            assert!((sign_test(wins, losses) / p - 1.0).abs() < 1e-7, "{wins} to {losses}");
        }
        assert_eq!(sign_test(0, 0), 1.0);
    }

    #[test]
    fn bootstrap_matches_scipy() {
        // scipy.stats.bootstrap((numbers,), numpy.mean, method="percentile", n_resamples=10**6)
        let numbers = [0.4, -0.2, 1.3, 0.9, 0.1, 2.8, 0.6, -0.7, 0.3, 1.1, 0.5, 1.9];
        let [low, high] = bootstrap_interval(&numbers).unwrap();
        assert!((low - 0.2667).abs() < 0.03 && (high - 1.2833).abs() < 0.03, "{low} to {high}");
        assert_eq!(bootstrap_interval(&numbers[..4]), None);
    }

    #[test]
    fn a_median_among_time_outs_is_infinite() {
        assert_eq!(quantile(&mut [4.0, 1.0, 2.0, f64::INFINITY], 0.5), 3.0);
        assert_eq!(quantile(&mut [1.0, f64::INFINITY], 0.5), f64::INFINITY);
    }
}

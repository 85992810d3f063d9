//! Greatest common divisors and primes.

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Miller-Rabin, with bases that are known to decide every number of 64 bits.
pub fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 {
        return false;
    } else if let Some(&factor) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return factor == number;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    BASES.iter().all(|&base| {
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let power =
            bits.fold(1, |power, is_set| times(times(power, power), if is_set { base } else { 1 }));
        let mut squares = std::iter::successors(Some(power), |&square| Some(times(square, square)))
            .take(twos as usize);
        power == 1 || squares.any(|square| square == number - 1)
    })
}

// The simulation study's experiment in C++ with OpenMP, under the classic rules: roll, sort, compare, repeat.
// Writes win, loss, survival, mean, std and five quantiles for each battle.
#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

static int fight(int attackers, int defenders, std::mt19937_64 &rng) {
    std::uniform_int_distribution<int> die(1, 6);
    while (attackers > 0 && defenders > 0) {
        int attack[3], defense[2];
        const int n = std::min(attackers, 3), m = std::min(defenders, 2);
        for (int i = 0; i < n; ++i) attack[i] = die(rng);
        for (int i = 0; i < m; ++i) defense[i] = die(rng);
        std::sort(attack, attack + n, std::greater<int>());
        std::sort(defense, defense + m, std::greater<int>());
        for (int i = 0; i < std::min(n, m); ++i) {
            const bool won = attack[i] > defense[i];
            defenders -= won;
            attackers -= !won;
        }
    }
    return attackers - defenders;
}

extern "C" void study(int size, int samples, double *out) {
#pragma omp parallel for schedule(dynamic)
    for (int cell = 0; cell < size * size; ++cell) {
        const int attackers = cell / size + 1, defenders = cell % size + 1;
        std::mt19937_64 rng(cell);
        std::vector<int> margins(samples);
        double wins = 0, left = 0, sum = 0, squares = 0;
        for (int &margin : margins) {
            margin = fight(attackers, defenders, rng);
            wins += margin > 0;
            left += std::max(margin, 0);
            sum += margin;
            squares += margin * margin;
        }
        std::sort(margins.begin(), margins.end());
        double *row = out + 10 * cell;
        *row++ = wins / samples;
        *row++ = 1 - wins / samples;
        *row++ = left / samples / attackers;
        *row++ = sum / samples;
        *row++ = std::sqrt(squares / samples - sum * sum / samples / samples);
        for (long percent : {1, 30, 50, 70, 99}) *row++ = margins[(percent * samples + 99) / 100 - 1];
    }
}

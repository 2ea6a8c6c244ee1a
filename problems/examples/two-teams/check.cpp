// The checker, in the cms protocol: `check INPUT ANSWER OUTPUT` prints a score and a message.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

static int give(double score, const std::string &message) {
    std::cout << score << '\n';
    std::cerr << message << '\n';
    return 0;
}

int main(int, char **argv) {
    std::ifstream input(argv[1]), answer(argv[2]), output(argv[3]);
    size_t n;
    long least, claimed, difference = 0;
    if (!(input >> n) || !(answer >> least)) return 1;
    std::string teams, extra;
    if (!(output >> claimed) || claimed != least)
        return give(0, "the least difference is " + std::to_string(least));
    output >> teams;
    if (output >> extra) return give(0, "there is more after the teams");
    if (teams.size() != n || teams.find_first_not_of("AB") != teams.npos)
        return give(0.5, "the difference is right, but there is no word of n letters A and B");
    for (char team : teams) {
        long strength;
        input >> strength;
        difference += team == 'A' ? strength : -strength;
    }
    if (std::labs(difference) == least) return give(1, "");
    return give(0.5, "the difference is right, but these teams differ by " + std::to_string(std::labs(difference)));
}

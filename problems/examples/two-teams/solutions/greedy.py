"""Wrong: it gives each player, strongest first, to the weaker team."""

n = int(input())
strengths = list(map(int, input().split()))
teams, lead = [""] * n, 0
for player in sorted(range(n), key=lambda player: -strengths[player]):
    teams[player] = "A" if lead <= 0 else "B"
    lead += strengths[player] if lead <= 0 else -strengths[player]
print(abs(lead))
print("".join(teams))

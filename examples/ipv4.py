"""Find out what Python takes for an IPv4 address, and draw it."""

import ipaddress

import lstar
import oracles

teacher = oracles.BlackBoxTeacher(
    oracles.parses(ipaddress.IPv4Address), "0123456789.", examples=["192.168.0.255"]
)
result = lstar.learn(teacher)
print(result)
for word in ["10.0.0.255", "10.0.0.256", "10.0.0.01"]:
    print(word, "accepted" if result.automaton.accepts(word) else "rejected")
lstar.save(result.automaton, "ipv4.svg")

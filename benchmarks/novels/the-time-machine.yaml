# Model-labelled. The epilogue is chapter 13.
title: The Time Machine
characters:
  - {name: The Time Traveller, aliases: [Time Traveller], attributes: {sex: male, eyes: grey}}
  - {name: Weena, attributes: {sex: female}, status: dead, since: 9}
  - {name: Filby, attributes: {sex: male, hair: red}}
  - {name: The Psychologist, aliases: [Psychologist], attributes: {sex: male}}
  - {name: The Medical Man, aliases: [Medical Man], attributes: {sex: male}}
  - {name: The Provincial Mayor, aliases: [Provincial Mayor], attributes: {sex: male}}
  - {name: The Very Young Man, aliases: [Very Young Man], attributes: {sex: male}}
  - {name: The Editor, aliases: [Editor], attributes: {sex: male}}
  - {name: The Journalist, aliases: [Journalist], attributes: {sex: male}}
  - {name: The Silent Man, aliases: [Silent Man], attributes: {sex: male}}
  - {name: Mrs. Watchett, attributes: {sex: female}}
  - {name: Hillyer, attributes: {sex: male}}
  - {name: The Time Machine, aliases: [Time Machine]}

# Model-labelled. What Beryl is to Stapleton is left out: the narrator is misled about it until chapter 12.
title: The Hound of the Baskervilles
characters:
  - {name: Sherlock Holmes, aliases: [Holmes, Mr. Holmes], attributes: {sex: male, eyes: gray}}
  - {name: Dr. Watson, aliases: [Watson], attributes: {sex: male}}
  - {name: James Mortimer, aliases: [Dr. Mortimer, Mortimer], attributes: {sex: male, eyes: gray}}
  - name: Sir Henry Baskerville
    aliases: [Sir Henry, Henry Baskerville]
    attributes: {sex: male, eyes: hazel, age: 30}
    relations: {uncle: Sir Charles Baskerville}
  - name: Sir Charles Baskerville
    aliases: [Sir Charles]
    attributes: {sex: male}
    relations: {nephew: Sir Henry Baskerville, brother: Rodger Baskerville}
    status: dead
  - {name: Hugo Baskerville, aliases: [Hugo], attributes: {sex: male}, status: dead}
  - {name: Rodger Baskerville, aliases: [Rodger], attributes: {sex: male}, status: dead}
  - name: Jack Stapleton
    aliases: [Stapleton, Mr. Stapleton, Jack, Vandeleur]
    attributes: {sex: male, eyes: gray, hair: flaxen}
    relations: {father: Rodger Baskerville}
    status: dead
    since: 14
  - {name: Beryl Stapleton, aliases: [Beryl, Miss Stapleton, Mrs. Stapleton], attributes: {sex: female, eyes: dark}}
  - name: John Barrymore
    aliases: [Barrymore, Mr. Barrymore]
    attributes: {sex: male, eyes: dark}
    relations: {wife: Eliza Barrymore}
  - name: Eliza Barrymore
    aliases: [Mrs. Barrymore, Eliza]
    attributes: {sex: female}
    relations: {husband: John Barrymore, brother: Selden}
  - {name: Selden, attributes: {sex: male}, relations: {sister: Eliza Barrymore}, status: dead, since: 12}
  - name: Frankland
    aliases: [Mr. Frankland]
    attributes: {sex: male, hair: white}
    relations: {daughter: Laura Lyons}
  - name: Laura Lyons
    aliases: [Mrs. Lyons, Mrs. Laura Lyons, Laura]
    attributes: {sex: female, eyes: hazel, hair: hazel}
    relations: {father: Frankland}
  - {name: Lestrade, attributes: {sex: male}}
  - {name: Cartwright, attributes: {sex: male, age: 14}}
  - {name: Perkins, attributes: {sex: male}}

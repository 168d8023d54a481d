#!/usr/bin/apl --script
 ⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝
⍝                                                                    ⍝
⍝ ./dumped.apl                         2027-01-04  05:40:42 (GMT+0)  ⍝
⍝                                                                    ⍝
 ⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝⍝

∇z←places v
 z←⍳⍴v
∇

⍙¯_1_∆¯←⎕IO ◊ ⎕IO←0   ⍝ m←
    ⍙¯_0_∆¯←6⍴0   ⍝ L0 zeroes
    ⍝ L0: 6 simple item(s)...
    ⍙¯_0_∆¯[0+⍳6]←1 2 3 4 5 6
    ⍙¯_0_∆¯←2 3⍴⍙¯_0_∆¯   ⍝ L0 final reshape
  ⎕IO←⍙¯_1_∆¯ ◊ m←⍙¯_0_∆¯
  ⊣⎕EX ⊃ '⍙¯_0_∆¯' '⍙¯_1_∆¯'

⍙¯_3_∆¯←⎕IO ◊ ⎕IO←0   ⍝ n←
    ⍙¯_0_∆¯←3⍴0   ⍝ L0 zeroes
    ⍝ L0: 1 simple item(s)...
    ⍙¯_0_∆¯[2]←5
    ⍝ L0: 2 nested item(s)...
      ⍙¯_1_∆¯←2⍴0   ⍝ L1 zeroes
      ⍝ L1: 2 simple item(s)...
      ⍙¯_1_∆¯[0 1]←1 2
      ⍝ no (need for) L1 final reshape
    ⍙¯_0_∆¯[0]←⊂⍙¯_1_∆¯
      ⍙¯_1_∆¯←2⍴0   ⍝ L1 zeroes
      ⍝ L1: 2 nested item(s)...
        ⍙¯_2_∆¯←"ab"
      ⍙¯_1_∆¯[0]←⊂⍙¯_2_∆¯
        ⍙¯_2_∆¯←2⍴0   ⍝ L2 zeroes
        ⍝ L2: 2 simple item(s)...
        ⍙¯_2_∆¯[0 1]←3 4
        ⍝ no (need for) L2 final reshape
      ⍙¯_1_∆¯[1]←⊂⍙¯_2_∆¯
      ⍝ no (need for) L1 final reshape
    ⍙¯_0_∆¯[1]←⊂⍙¯_1_∆¯
    ⍝ no (need for) L0 final reshape
  ⎕IO←⍙¯_3_∆¯ ◊ n←⍙¯_0_∆¯
  ⊣⎕EX ⊃ '⍙¯_0_∆¯' '⍙¯_1_∆¯' '⍙¯_2_∆¯' '⍙¯_3_∆¯'

⎕CT←1E¯13

⎕FC←".,⋆0_¯"

⎕IO←0

⎕L←0

⎕LX←""

⎕PP←10

⎕PR←' '

⎕PS←0 0

⎕PW←80

⎕R←0

⎕RL←16807

⎕TZ←0

⎕X←0


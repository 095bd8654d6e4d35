dna amplification:
  start: Tissue sampled
  flow:
    - Lyse the cells
    - Extract DNA
    - Pure enough?:
        Yes: []
        No: [Wash with ethanol, ^Extract DNA]
    - Concentration?:
        Right: []
        High: [Dilute in buffer, Vortex briefly]
        Trace: [/Request new tissue/, (Sample used up)]
    - Add primers, enzyme
    - Run thermal cycler
    - Band in blank lane?:
        No: []
        Yes: [Bleach the bench, (Run contaminated)]
    - Gel shows?:
        One band: [Cut out the band]
        Smear: [Raise annealing heat, ^Run thermal cycler]
  end: Sent to sequencing
titration:
  start: Bench set up
  flow:
    - Rinse the burette
    - Reagent expired?:
        No: []
        Yes: [Pour into waste, (Session cancelled)]
    - Acid strength?:
        Strong: [Use methyl orange]
        Weak: [Calibrate pH meter, Dip the probe]
    - Add base dropwise
    - End point?:
        Reached: []
        Not yet: [Swirl the flask, ^Add base dropwise]
        Overshot: [Cross out reading, (Trial void)]
    - /Record the volume/
    - Titres agree?:
        Yes: [Average the titres]
        No: ["Empty, rinse, refill", ^Add base dropwise]
    - Calculate molarity
  end: Result reported
peer review:
  start: Paper submitted
  flow:
    - Check for plagiarism
    - In scope?:
        Yes: []
        No: [Suggest other journal, (Desk rejected)]
    - Invite referees
    - Conflict of interest?:
        No: []
        Yes: [Strike off the name, ^Invite referees]
    - /Collect reports/
    - Editor's decision?:
        Accept: []
        Revise: [Authors amend text, Send rebuttal, ^Collect reports]
        Reject: [/Share the reviews/, (Paper turned down)]
    - Edit, typeset, proof
    - Access model?:
        Open: [Invoice the funder, Attach free licence]
        Paywall: [Transfer copyright]
  end: Paper published
telescope night:
  start: Dusk falls
  flow:
    - /Read sky monitor/
    - Sky state?:
        Clear: []
        Cloudy: [Wait one hour, ^Read sky monitor]
        Rain: [Park the mount, (Night lost)]
    - Open the dome
    - Slew to target
    - Stars blurred?:
        No: []
        Yes: [Cool the mirror, Refocus optics]
    - Take an exposure
    - Signal to noise?:
        "≥ 10": []
        "< 10": [Double the time, ^Take an exposure]
    - Subtract bias, dark
    - Only known sources?:
        Yes: [/Save the frames/]
        No: [Measure its position, (Discovery announced)]
  end: Data archived
water testing:
  held_out: true
  start: River site reached
  flow:
    - Fill sterile bottle
    - Seal intact?:
        Yes: []
        No: [Discard the water, Unpack a spare, ^Fill sterile bottle]
    - /Note time, place/
    - Turbidity?:
        Low: []
        High: [Let silt settle, Filter the sample]
    - Test acidity
    - pH reading?:
        Neutral: []
        Acidic: [Assay for metals]
        Alkaline: [Trace the outfall, (Polluter reported)]
    - Incubate plates
    - E. coli found?:
        No: [/Publish the figures/]
        Yes: [Call health office, (Bathing banned)]
  end: Water rated safe

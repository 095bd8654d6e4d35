emergency triage:
  start: Patient arrives
  flow:
    - /Register patient/
    - Take vital signs
    - Urgency?:
        Urgent: []
        Routine: [Seat in waiting room, ^Take vital signs]
        Critical: [Call crash team, (Moved to ICU)]
    - Examine patient
    - Fracture suspected?:
        No: []
        Yes: [Take an X-ray, Apply a splint]
    - Give pain relief
    - Pain score?:
        "< 4": []
        "≥ 4": [Review the dose, ^Give pain relief]
    - Fit to go home?:
        Yes: [/Print care advice/]
        No: [Find a bed, (Admitted to ward)]
  end: Patient discharged
dispensing:
  start: Prescription received
  flow:
    - /Scan the script/
    - Verify name, age, dose
    - Dose safe?:
        Yes: []
        No: [Phone prescriber, Amend the script, "^Verify name, age, dose"]
    - Allergy on file?:
        No: []
        Yes: [Alert the doctor, (Supply withheld)]
    - Search the shelves
    - Which stock is left?:
        Brand: []
        Generic: [Offer substitute, Note consent]
        Neither: [Call wholesaler, (Back order placed)]
    - Count the tablets
    - First use?:
        Yes: [Explain side effects]
        No: [Ask about adherence]
    - /Print the label/
  end: Medicine handed over
blood donation:
  start: Donor checks in
  flow:
    - /Fill health form/
    - Recent infection?:
        No: []
        Yes: [Book a later date, (Donor deferred)]
    - Measure haemoglobin
    - Iron level?:
        Normal: []
        Borderline: [Warm the hands, ^Measure haemoglobin]
        Low: [Give diet advice, (Referred to doctor)]
    - Draw the blood
    - Donor dizzy?:
        Yes: [Raise the legs, "Offer water, snacks"]
        No: []
    - Screen for viruses
    - Lab result?:
        Negative: [Separate plasma]
        Positive: [/Inform the donor/, (Unit destroyed)]
  end: Unit banked
surgery preparation:
  start: Operation booked
  flow:
    - Review history
    - Check blood pressure
    - Pressure too high?:
        No: []
        Yes: [Adjust medication, Wait two weeks, ^Check blood pressure]
    - Explain the risks
    - Consent given?:
        Yes: [/File signed form/]
        No: [Discuss other care, (Surgery called off)]
    - Hours since meal?:
        "≥ 6": []
        "< 6": [Release the slot, (Surgery postponed)]
    - Mark the site
    - Anaesthetic?:
        General: [Insert a cannula, Secure the airway]
        Spinal: [Place lumbar needle]
        Local: [Numb the skin]
  end: Ready for theatre
wound care:
  held_out: true
  start: Wound presented
  flow:
    - Wash hands, don gloves
    - Apply pressure
    - Still bleeding?:
        No: []
        Yes: [Add more gauze, Elevate the limb, ^Apply pressure]
    - Rinse with saline
    - Cut depth?:
        Shallow: [Use skin strips]
        Deep: [Inject lidocaine, Place stitches]
        To bone: [Cover and immobilise, (Sent to surgeon)]
    - Tetanus jab current?:
        Yes: []
        No: [Give a booster, /Update vaccine card/]
    - Dress the wound
    - Day 3 review?:
        Clean: [/Note the progress/]
        Infected: [Take a swab, (Antibiotics begun)]
  end: Left to heal

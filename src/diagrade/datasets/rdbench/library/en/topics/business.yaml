loan application:
  start: Loan requested
  flow:
    - /Enter applicant data/
    - Check documents
    - File complete?:
        Yes: []
        No: [List missing papers, Contact applicant, ^Check documents]
    - Run credit check
    - Credit score?:
        Good: []
        Fair: [Ask for guarantor, Raise interest rate]
        Poor: [/Send refusal/, (Loan declined)]
    - Draft the offer
    - Amount?:
        Small: []
        Large: [Value collateral, Get board approval]
    - Offer signed?:
        Yes: [Open loan account]
        No: [Archive the file, (Offer lapsed)]
    - Transfer funds
  end: Loan paid out
online order:
  start: Order placed
  flow:
    - /Read order lines/
    - Check inventory
    - Out of stock?:
        No: [Reserve items]
        Yes:
          - Customer will wait?:
              Yes: [Order from supplier, ^Check inventory]
              No: [/Email apology/, (Order cancelled)]
    - Charge the card
    - Payment status?:
        Cleared: []
        Failed: [Ask for new card, ^Charge the card]
        Flagged: [Freeze account, (Fraud case opened)]
    - Pick, pack and label
    - Destination?:
        Local: [Book a courier]
        Abroad: [Fill customs form, Book air freight]
    - /Send tracking link/
  end: Order shipped
hiring:
  start: Vacancy opens
  flow:
    - Write job profile
    - Post the advert
    - Enough applicants?:
        Yes: []
        No: [Widen the search, ^Post the advert]
    - Screen résumés
    - Hold interview
    - Panel verdict?:
        Hire: []
        Unsure: [Set a work sample, Meet the team]
        Reject: [/Send regrets/, (Candidate dropped)]
    - References doubtful?:
        No: []
        Yes: [Call past employer, Review with HR]
    - /Send contract/
    - Candidate's reply?:
        Accepts: [Plan first week]
        Counters: ["Revise pay, perks", ^Send contract]
        Declines: [(Post stays open)]
  end: Post filled
expense claim:
  start: Trip ends
  flow:
    - Collect receipts
    - /Submit claim/
    - Receipts missing?:
        No: []
        Yes: [Return to employee, Attach copies, ^Submit claim]
    - Convert currency
    - Claim total?:
        "≤ $500": [Approve by rule]
        "> $500": [Ask line manager, Record sign-off]
    - Within policy?:
        Yes: []
        No: [Note the breach, /Notify claimant/, (Claim refused)]
    - Book to cost centre
    - Paid by company card?:
        No: [Add to payroll]
        Yes: [Match bank statement, (Card reconciled)]
  end: Employee repaid
insurance claim:
  held_out: true
  start: Damage reported
  flow:
    - /Record incident/
    - Look up policy
    - Cover expired?:
        No: []
        Yes: [/Write to holder/, (Claim closed)]
    - Gather evidence
    - Photos clear?:
        Yes: []
        No: [Book site visit, ^Gather evidence]
    - Extent of loss?:
        Minor: [Use price list]
        Major: [Send an assessor, Get repair quotes]
        Total: [Find market value]
    - Deduct the excess
    - Settlement agreed?:
        Yes: [/Issue payment/]
        No: [Compile case file, (Sent to arbitration)]
  end: Claim settled

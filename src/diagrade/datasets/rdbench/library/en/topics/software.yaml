release pipeline:
  start: Commit pushed
  flow:
    - Fetch dependencies
    - Build, lint and test
    - Test outcome?:
        Green: []
        Flaky: [Clear the cache, "^Build, lint and test"]
        Red: [/Notify the author/, (Build failed)]
    - Schema changed?:
        No: []
        Yes: [Back up database, Run migrations]
    - Deploy to staging
    - QA signs off?:
        Yes: [Tag the version]
        No: [Patch the config, ^Deploy to staging]
    - Start canary
    - Error rate?:
        "< 1%": [Shift all traffic]
        "≥ 1%": [Page on-call, (Rolled back)]
  end: Release live
user login:
  start: Login page opens
  flow:
    - /Enter credentials/
    - Hash the password
    - Password correct?:
        Yes: []
        No:
          - Count the failure
          - Tries left?:
              Some: [/Show a warning/, ^Enter credentials]
              Zero: [Email the owner, (Account locked)]
    - New device?:
        No: []
        Yes: [Text a code, Confirm the code]
    - Create session
    - Role?:
        Member: [Load dashboard]
        Admin: [Write audit entry, Open console]
        Banned: [Revoke tokens, (Access denied)]
  end: User signed in
bug report:
  start: Bug filed
  flow:
    - Search the tracker
    - Duplicate?:
        No: []
        Yes: [Link to original, (Ticket merged)]
    - Try to reproduce
    - Fault seen?:
        Yes: []
        No: [/Ask for logs/, Match user's setup, ^Try to reproduce]
    - Severity?:
        High: [Alert team lead, Open hotfix branch]
        Medium: [Add to sprint]
        Low: [Label as minor, (Left in backlog)]
    - Write the fix
    - Code review?:
        Approved: ["Merge, then deploy"]
        Changes: [Read the comments, ^Write the fix]
    - /Update changelog/
  end: Bug resolved
data import:
  start: Nightly job starts
  flow:
    - /Download the export/
    - Checksum wrong?:
        No: []
        Yes: [Delete the copy, Wait five minutes, ^Download the export]
    - File format?:
        CSV: [Detect delimiter, Split into fields]
        JSON: [Flatten records]
        Other: [/Alert data owner/, (File rejected)]
    - Validate the rows
    - Share of bad rows?:
        "≤ 5%": [Drop bad rows]
        "> 5%": [Save error report, (Import aborted)]
    - Table exists?:
        Yes: []
        No: [Infer column types, Create the table]
    - Sort, dedupe, insert
  end: Data loaded
security incident:
  held_out: true
  start: Alert raised
  flow:
    - /Pull system logs/
    - False alarm?:
        No: []
        Yes: [Tune the rule, (Alert dismissed)]
    - Isolate the host
    - Attack type?:
        Phishing: [Reset passwords]
        Malware: [Image the disk, "Wipe, then reinstall"]
        Insider: [Preserve evidence, (Passed to police)]
    - Scan the network
    - All hosts clean?:
        Yes: []
        No: [Block the source, Remove backdoors, ^Scan the network]
    - Personal data leaked?:
        Yes: [/Tell the regulator/, Warn customers]
        No: []
    - Write post-mortem
  end: Incident over

from ruleout.cli.main import main

raise SystemExit(main())

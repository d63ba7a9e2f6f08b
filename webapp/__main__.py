from webapp.commands import main

raise SystemExit(main())
